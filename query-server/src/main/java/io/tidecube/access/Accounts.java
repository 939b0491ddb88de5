package io.tidecube.access;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.catalog.Tables;
import io.tidecube.catalog.Token;
import io.tidecube.catalog.User;
import io.tidecube.catalog.Users;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Manages users, their secrets and their grants. The caller checks who is asking. */
public final class Accounts {
  /**
   * What may be shown of a user.
   *
   * @param cubes the names of the cubes granted, or only {@link Users#ALL_CUBES}
   */
  public record Account(String name, Role role, List<String> cubes, List<Token> tokens) {}

  /** A token as it is made, the only time that its text is known. */
  public record NewToken(String id, String text) {}

  static final int MAX_PASSWORD_LENGTH = 1024;
  private static final int MIN_PASSWORD_LENGTH = 8;
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.@-]{0,62}");
  private static final Pattern TOKEN = Pattern.compile("tct_[0-9a-f]{12}_[0-9a-f]{64}");

  private final Catalog catalog;
  private final Users users;
  private final boolean beyondLoopback;

  Accounts(Catalog catalog, boolean beyondLoopback) {
    this.catalog = catalog;
    this.beyondLoopback = beyondLoopback;
    users = catalog.users();
  }

  public List<Account> list() {
    List<Token> tokens = users.tokens();
    return users.all().stream()
        .map(
            user ->
                new Account(
                    user.name(),
                    user.operator() ? Role.OPERATOR : Role.READER,
                    cubesOf(user),
                    tokens.stream().filter(token -> token.user().equals(user.name())).toList()))
        .toList();
  }

  private List<String> cubesOf(User user) {
    return user.operator() || user.allCubes()
        ? List.of(Users.ALL_CUBES)
        : namesOf(new Identity(user.name(), false, user.cubeUuids()).tables(catalog));
  }

  private static List<String> namesOf(Tables tables) {
    return Stream.concat(
            tables.cubes().stream().map(CubeSnapshot::name),
            tables.lookups().stream().map(LookupSnapshot::name))
        .toList();
  }

  /** A new reader is granted nothing. */
  public void add(String name, Role role, String password) {
    if (!isName(name)) {
      throw new TidecubeException(
          ErrorCode.INVALID_REQUEST,
          "A user's name has up to 63 letters, digits and the signs _ . @ -, and starts with a"
              + " letter, a digit or _. Choose another name.");
    }
    users.add(name, role == Role.OPERATOR, verifierOf(password));
  }

  public void remove(String name) {
    users.remove(name, !beyondLoopback);
  }

  /** The user's tokens stay valid, but their sessions end. */
  public void setPassword(String name, String password) {
    users.setVerifier(name, verifierOf(password));
  }

  public void setRole(String name, Role role) {
    users.setOperator(name, role == Role.OPERATOR);
  }

  /** Takes a cube's name or {@link Users#ALL_CUBES}. */
  public void grant(String name, String cube) {
    users.grant(name, cube);
  }

  /** Takes a cube's name, or {@link Users#ALL_CUBES} to revoke every grant. */
  public void revoke(String name, String cube) {
    users.revoke(name, cube);
  }

  public NewToken addToken(String name) {
    return addToken(name, "");
  }

  /** A token that ends after some hours, or once the user has a new password. */
  public NewToken startSession(String name) {
    users.dropOldSessions(name);
    return addToken(name, Users.SESSION);
  }

  /** Does nothing unless the token is a session's. */
  public void endSession(String token) {
    users.endSession(hash(token));
  }

  private NewToken addToken(String name, String kind) {
    String id = Secrets.randomHex(6);
    String text = "tct_" + id + "_" + Secrets.randomHex(32);
    users.addToken(name, kind + id, hash(text));
    return new NewToken(kind + id, text);
  }

  public void revokeToken(String name, String id) {
    users.removeToken(name, id);
  }

  /**
   * A token is 256 random bits, so a fast hash protects it, and the time of a look-up tells
   * nothing.
   */
  static String hash(String token) {
    return HexFormat.of().formatHex(Secrets.hmac("token", token));
  }

  static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  public static boolean isToken(String text) {
    return TOKEN.matcher(text).matches();
  }

  private static String verifierOf(String password) {
    if (password.length() < MIN_PASSWORD_LENGTH
        || password.length() > MAX_PASSWORD_LENGTH
        || password.codePoints().anyMatch(Accounts::isUnprintable)
        || isToken(password)) {
      throw new TidecubeException(
          ErrorCode.INVALID_REQUEST,
          "A password has %s to %s printable characters, and is not a token. Choose another one."
              .formatted(MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH));
    }
    return ScramVerifier.of(password).stored();
  }

  private static boolean isUnprintable(int character) {
    int type = Character.getType(character);
    return type == Character.CONTROL || type == Character.FORMAT || type == Character.SURROGATE;
  }
}
