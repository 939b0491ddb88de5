package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The stored users, with their grants and tokens. Names match in any letter case. While there are
 * users, at least one is an operator.
 */
public final class Users {
  /** Stands for every cube in a grant. */
  public static final String ALL_CUBES = "*";

  /** Starts the id of a session: a token that ends by itself, and with its user's password. */
  public static final String SESSION = "session-";

  private static final Duration SESSION_LENGTH = Duration.ofHours(12);
  private static final int MAX_SESSIONS = 50;
  private static final String IS_SESSION = "id LIKE '" + SESSION + "%'";
  private static final String HAS_ENDED = "(" + IS_SESSION + " AND created_at <= ?)";
  private static final String WITH_GRANTS =
      "SELECT users.*, cube FROM users LEFT JOIN"
          + " (SELECT * FROM grants UNION ALL SELECT * FROM lookup_grants) AS granted ON holder = name";

  private final Database database;

  Users(Database database) {
    this.database = database;
  }

  public boolean isEmpty() {
    return database.lookUp(Users::isEmpty);
  }

  /** Every user, by name. */
  public List<User> all() {
    return select(WITH_GRANTS + " ORDER BY name");
  }

  public Optional<User> find(String name) {
    return select(WITH_GRANTS + " WHERE name = ?", key(name)).stream().findFirst();
  }

  public Optional<User> findByToken(String hash) {
    String holder = "SELECT holder FROM tokens WHERE hash = ? AND NOT " + HAS_ENDED;
    return select(WITH_GRANTS + " WHERE name = (" + holder + ")", hash, lastEndedSession()).stream()
        .findFirst();
  }

  private List<User> select(String sql, Object... arguments) {
    Map<String, User> users = new LinkedHashMap<>();
    Transaction.RowReader<User> reader =
        row ->
            new User(
                row.getString("name"),
                row.getInt("is_operator") != 0,
                row.getString("verifier"),
                row.getInt("all_cubes") != 0,
                Stream.ofNullable(row.getString("cube"))
                    .collect(Collectors.toCollection(HashSet::new)));
    for (User row : database.lookUp(transaction -> transaction.query(sql, reader, arguments))) {
      User first = users.putIfAbsent(row.name(), row);
      if (first != null) {
        first.cubeUuids().addAll(row.cubeUuids());
      }
    }
    return List.copyOf(users.values());
  }

  public void add(String name, boolean operator, String verifier) {
    database.change(
        transaction -> {
          if (transaction.update(
                  "INSERT INTO users VALUES (?, ?, ?, 0) ON CONFLICT DO NOTHING",
                  key(name),
                  operator ? 1 : 0,
                  verifier)
              == 0) {
            throw new TidecubeException(
                ErrorCode.CONFLICT,
                "There is already a user " + name + ". Choose another name, or change that user.");
          }
          requireOperator(
              transaction,
              "The first user must be an operator, or no one could manage the server."
                  + " Add one with --role operator.");
        });
  }

  public void setVerifier(String name, String verifier) {
    database.change(
        transaction -> {
          String user = existing(transaction, name);
          transaction.update("UPDATE users SET verifier = ? WHERE name = ?", verifier, user);
          transaction.update("DELETE FROM tokens WHERE holder = ? AND " + IS_SESSION, user);
        });
  }

  public void setOperator(String name, boolean operator) {
    database.change(
        transaction -> {
          transaction.update(
              "UPDATE users SET is_operator = ? WHERE name = ?",
              operator ? 1 : 0,
              existing(transaction, name));
          requireOperator(transaction, name + " is the last operator. Add another one first.");
        });
  }

  /** Their grants and tokens go with them. */
  public void remove(String name, boolean mayBeLastUser) {
    database.change(
        transaction -> {
          transaction.update("DELETE FROM users WHERE name = ?", existing(transaction, name));
          if (!isEmpty(transaction)) {
            requireOperator(
                transaction,
                name + " is the last operator. Add another one, or remove the other users first.");
          } else if (!mayBeLastUser) {
            throw new TidecubeException(
                ErrorCode.CONFLICT,
                name
                    + " is the last operator of a server that other machines may reach."
                    + " Add another one, or stop the server first.");
          }
        });
  }

  /** A grant of one cube or lookup ends when that is dropped. */
  public void grant(String name, String cube) {
    database.change(
        transaction -> {
          String user = existing(transaction, name);
          Optional<LookupSnapshot> lookup = Lookups.find(Lookups.all(transaction), cube);
          if (cube.equals(ALL_CUBES)) {
            transaction.update("UPDATE users SET all_cubes = 1 WHERE name = ?", user);
          } else if (lookup.isPresent()) {
            transaction.update(
                "INSERT INTO lookup_grants VALUES (?, ?) ON CONFLICT DO NOTHING",
                user,
                lookup.get().uuid());
          } else {
            transaction.update(
                "INSERT INTO grants VALUES (?, ?) ON CONFLICT DO NOTHING",
                user,
                Cubes.existing(transaction, cube));
          }
        });
  }

  /** Refuses where the user could still read the cube afterwards. */
  public void revoke(String name, String cube) {
    database.change(
        transaction -> {
          String user = existing(transaction, name);
          if (holds(transaction, "is_operator", user)) {
            throw new TidecubeException(
                ErrorCode.CONFLICT,
                name + " is an operator, and so reads every cube. Make them a reader first.");
          }
          Optional<LookupSnapshot> lookup = Lookups.find(Lookups.all(transaction), cube);
          if (cube.equals(ALL_CUBES)) {
            transaction.update("UPDATE users SET all_cubes = 0 WHERE name = ?", user);
            transaction.update("DELETE FROM grants WHERE holder = ?", user);
            transaction.update("DELETE FROM lookup_grants WHERE holder = ?", user);
          } else if (holds(transaction, "all_cubes", user)) {
            throw new TidecubeException(
                ErrorCode.CONFLICT,
                name + " is granted all cubes. Revoke that, and grant the cubes that they need.");
          } else if (lookup.isPresent()) {
            transaction.update(
                "DELETE FROM lookup_grants WHERE holder = ? AND lookup = ?",
                user,
                lookup.get().uuid());
          } else {
            transaction.update(
                "DELETE FROM grants WHERE holder = ? AND cube = ?",
                user,
                Cubes.existing(transaction, cube));
          }
        });
  }

  public Token addToken(String name, String id, String hash) {
    return database.write(
        transaction -> {
          Token token = new Token(id, existing(transaction, name), transaction.now());
          transaction.update(
              "INSERT INTO tokens VALUES (?, ?, ?, ?)", id, token.user(), hash, token.createdAt());
          return token;
        });
  }

  /** Makes room for a user's next session, at the cost of their oldest. */
  public void dropOldSessions(String name) {
    database.change(
        transaction -> {
          transaction.update("DELETE FROM tokens WHERE " + HAS_ENDED, lastEndedSession());
          String sessions = "SELECT id FROM tokens WHERE holder = ? AND " + IS_SESSION;
          transaction.texts(sessions + " ORDER BY created_at DESC", key(name)).stream()
              .skip(MAX_SESSIONS - 1)
              .forEach(id -> transaction.update("DELETE FROM tokens WHERE id = ?", id));
        });
  }

  /** Leaves any other kind of token alone. */
  public void endSession(String hash) {
    database.change(
        transaction ->
            transaction.update("DELETE FROM tokens WHERE hash = ? AND " + IS_SESSION, hash));
  }

  private long lastEndedSession() {
    return database.clock().instant().minus(SESSION_LENGTH).toEpochMilli();
  }

  /** Everyone's tokens, oldest first. */
  public List<Token> tokens() {
    return database.lookUp(
        transaction ->
            transaction.query(
                "SELECT id, holder, created_at FROM tokens WHERE NOT "
                    + HAS_ENDED
                    + " ORDER BY created_at, id",
                row ->
                    new Token(
                        row.getString(1), row.getString(2), Instant.ofEpochMilli(row.getLong(3))),
                lastEndedSession()));
  }

  public void removeToken(String name, String id) {
    database.change(
        transaction -> {
          String user = existing(transaction, name);
          if (transaction.update("DELETE FROM tokens WHERE holder = ? AND id = ?", user, id) == 0) {
            throw new TidecubeException(
                ErrorCode.NOT_FOUND,
                name + " has no token with that id. To see the ids, run: tidecube user list");
          }
        });
  }

  private static boolean holds(Transaction transaction, String column, String user) {
    return !transaction
        .texts("SELECT name FROM users WHERE " + column + " = 1 AND name = ?", user)
        .isEmpty();
  }

  private static boolean isEmpty(Transaction transaction) {
    return transaction.texts("SELECT name FROM users LIMIT 1").isEmpty();
  }

  private static void requireOperator(Transaction transaction, String otherwise) {
    if (transaction.texts("SELECT name FROM users WHERE is_operator = 1 LIMIT 1").isEmpty()) {
      throw new TidecubeException(ErrorCode.CONFLICT, otherwise);
    }
  }

  private static String existing(Transaction transaction, String name) {
    List<String> names = transaction.texts("SELECT name FROM users");
    if (!names.contains(key(name))) {
      throw new TidecubeException(
          ErrorCode.NOT_FOUND,
          "There is no user "
              + name
              + "."
              + Names.didYouMean(name, names)
              + " To see the users, run: tidecube user list");
    }
    return key(name);
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
