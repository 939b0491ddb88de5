package io.tidecube.access;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.User;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Says who a caller is, for every protocol. Each call reads the catalog, so a change to a user
 * applies at their next request, in every process. A refusal is {@link ErrorCode#UNAUTHENTICATED}
 * or {@link ErrorCode#TOO_MANY_ATTEMPTS}, and is the same whether or not the user exists.
 * Thread-safe.
 */
public final class Access {
  /** A caller who has been let in, for a connection that outlives a request. */
  @FunctionalInterface
  public interface Login {
    /**
     * What they may do now. Refuses once the user is removed or has a new password, or, for a
     * caller without credentials, once there are users.
     */
    Identity identity();
  }

  private final Catalog catalog;
  private final boolean beyondLoopback;
  private final Accounts accounts;
  private final GuessLimit guessesAtOneUser;
  private final GuessLimit guessesAtAnyUser;
  private final String processKey = Secrets.randomHex(32);

  /** For each user, a keyed hash of their verifier and the password that last satisfied it. */
  private final Map<String, byte[]> lastAccepted = new ConcurrentHashMap<>();

  /**
   * Makes the one instance that all of a server's ports share.
   *
   * @param beyondLoopback whether other machines can reach the server, in which case no one ever
   *     gets in without credentials
   */
  public Access(Catalog catalog, boolean beyondLoopback) {
    this.catalog = catalog;
    this.beyondLoopback = beyondLoopback;
    accounts = new Accounts(catalog, beyondLoopback);
    guessesAtOneUser = new GuessLimit(10, Duration.ofSeconds(6), catalog.clock());
    guessesAtAnyUser = new GuessLimit(100, Duration.ofSeconds(1), catalog.clock());
  }

  public Accounts accounts() {
    return accounts;
  }

  public boolean isBeyondLoopback() {
    return beyondLoopback;
  }

  /** Whether everyone is {@link Identity#LOCAL}, whatever credentials they send. */
  public boolean isOpen() {
    return !beyondLoopback && catalog.users().isEmpty();
  }

  /** As a {@link Login}, this is {@code access::withoutCredentials}. */
  public Identity withoutCredentials() {
    if (!isOpen()) {
      throw new TidecubeException(
          ErrorCode.UNAUTHENTICATED,
          "This server needs credentials. Send a user name and password, or a token.");
    }
    return Identity.LOCAL;
  }

  public Identity withToken(String token) {
    if (isOpen()) {
      return Identity.LOCAL;
    }
    return catalog
        .users()
        .findByToken(Accounts.hash(token))
        .map(Access::identityOf)
        .orElseThrow(
            () ->
                new TidecubeException(
                    ErrorCode.UNAUTHENTICATED,
                    "The token is wrong or was revoked. Ask an operator for a new one."));
  }

  /** The password may be a token, which alone then says who the caller is. */
  public Identity withPassword(String name, String password, InetAddress from) {
    if (isOpen()) {
      return Identity.LOCAL;
    }
    if (Accounts.isToken(password)) {
      return withToken(password);
    }
    return identityOf(new Challenge(name, from).answer(password));
  }

  /** Starts a SCRAM-SHA-256 exchange. Use it unless {@link #isOpen}. */
  public Challenge challenge(String name, InetAddress from) {
    return new Challenge(name, from);
  }

  private static Identity identityOf(User user) {
    return new Identity(
        user.name(),
        user.operator(),
        user.operator() || user.allCubes() ? null : Set.copyOf(user.cubeUuids()));
  }

  /** One attempt at a password. A name that is no user's gets a salt of its own that stays. */
  public final class Challenge {
    private final @Nullable User user;
    private final ScramVerifier verifier;
    private final String source;
    private final String sourceAndName;

    private Challenge(String name, InetAddress from) {
      byte[] nameHash = Secrets.hmac(catalog.storeId(), name.toLowerCase(Locale.ROOT));
      user = Accounts.isName(name) ? catalog.users().find(name).orElse(null) : null;
      verifier =
          user == null
              ? ScramVerifier.decoy(Arrays.copyOf(nameHash, ScramVerifier.SALT_BYTES))
              : ScramVerifier.parse(user.verifier());
      // One IPv6 host commonly holds a whole /64.
      source = HexFormat.of().formatHex(from.getAddress(), 0, from instanceof Inet6Address ? 8 : 4);
      sourceAndName = source + HexFormat.of().formatHex(nameHash);
    }

    public byte[] salt() {
      return verifier.salt();
    }

    public int iterations() {
      return verifier.iterations();
    }

    /** Checks RFC 5802's ClientProof of its AuthMessage. */
    public Login answer(String authMessage, byte[] clientProof) {
      User proven = attempt(() -> verifier.acceptsProof(authMessage, clientProof));
      return () ->
          catalog
              .users()
              .find(proven.name())
              .filter(now -> now.verifier().equals(proven.verifier()))
              .map(Access::identityOf)
              .orElseThrow(
                  () ->
                      new TidecubeException(
                          ErrorCode.UNAUTHENTICATED,
                          "The user was removed or has a new password. Connect again."));
    }

    private User answer(String password) {
      byte[] seen = Secrets.hmac(processKey, verifier.stored() + password);
      User proven =
          attempt(
              () ->
                  (user != null && MessageDigest.isEqual(seen, lastAccepted.get(user.name())))
                      || (password.length() <= Accounts.MAX_PASSWORD_LENGTH
                          && verifier.acceptsPassword(password)));
      lastAccepted.put(proven.name(), seen);
      return proven;
    }

    /** RFC 5802's ServerSignature. Send it only after an answer was accepted. */
    public byte[] serverSignature(String authMessage) {
      return verifier.serverSignature(authMessage);
    }

    /** Over the limit, even the right password is refused: otherwise guessing could go on. */
    private User attempt(BooleanSupplier correct) {
      guessesAtOneUser.check(sourceAndName);
      guessesAtAnyUser.check(source);
      if (!correct.getAsBoolean() || user == null) {
        guessesAtOneUser.failed(sourceAndName);
        guessesAtAnyUser.failed(source);
        throw new TidecubeException(
            ErrorCode.UNAUTHENTICATED,
            "The user name or password is wrong. Check them, or ask an operator for a new password.");
      }
      return user;
    }
  }
}
