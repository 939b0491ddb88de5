package io.tidecube.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CatalogAddress;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.catalog.Users;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.testing.TestClock;
import io.tidecube.testing.TestPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
  private static final InetAddress HERE = InetAddress.getLoopbackAddress();

  @TempDir Path folder;
  private final TestClock clock = new TestClock(Instant.parse("2026-01-01T00:00:00Z"));
  private Catalog catalog;
  private Access access;
  private Accounts accounts;

  @BeforeEach
  void open() {
    open(StoreAddress.local(folder).catalog());
  }

  private void open(CatalogAddress address) {
    catalog = new Catalog(address::connect, StoreAddress.local(folder).files().open(), clock);
    access = new Access(catalog, false);
    accounts = access.accounts();
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  private void createCube(String name) {
    catalog
        .cubes()
        .apply(
            "{name: %s, source: {topic: t}, time: {column: ts, grain: day}, columns: {n: bigint}, dimensions: [n]}"
                .formatted(name));
  }

  private List<String> cubesOf(String token) {
    return access.withToken(token).cubes(catalog).stream().map(CubeSnapshot::name).toList();
  }

  private static TidecubeException refused(ErrorCode code, Runnable call) {
    TidecubeException refusal = catchThrowableOfType(TidecubeException.class, call::run);
    assertThat(refusal).isNotNull().extracting(TidecubeException::code).isEqualTo(code);
    return refusal;
  }

  @Test
  void aSessionEndsWithTimeAPasswordOrSigningOutAndATokenWithNone() {
    accounts.add("ann", Role.OPERATOR, "first password");
    String token = accounts.addToken("ann").text();
    String signedOut = accounts.startSession("ann").text();
    String aging = accounts.startSession("ann").text();
    accounts.endSession(signedOut);
    accounts.endSession(token);
    refused(ErrorCode.UNAUTHENTICATED, () -> access.withToken(signedOut));

    clock.advance(Duration.ofHours(11));
    String later = accounts.startSession("ann").text();
    assertThat(access.withToken(aging).name()).isEqualTo("ann");
    clock.advance(Duration.ofHours(1));
    refused(ErrorCode.UNAUTHENTICATED, () -> access.withToken(aging));
    assertThat(accounts.list().get(0).tokens()).hasSize(2);

    assertThat(access.withToken(later).name()).isEqualTo("ann");
    accounts.setPassword("ann", "second password");
    refused(ErrorCode.UNAUTHENTICATED, () -> access.withToken(later));
    assertThat(access.withToken(token).name()).isEqualTo("ann");
  }

  @Test
  void aUserKeepsTheirFiftyNewestSessions() {
    accounts.add("ann", Role.OPERATOR, "first password");
    String oldest = accounts.startSession("ann").text();
    for (int more = 0; more < 50; more++) {
      assertThat(access.withToken(oldest).name()).isEqualTo("ann");
      clock.advance(Duration.ofSeconds(1));
      accounts.startSession("ann");
    }
    refused(ErrorCode.UNAUTHENTICATED, () -> access.withToken(oldest));
    assertThat(accounts.list().get(0).tokens()).hasSize(50);
  }

  @Test
  void everyoneIsLocalUntilThereIsAUserAndNeverBeyondLoopback() {
    assertThat(access.withoutCredentials()).isEqualTo(Identity.LOCAL);
    assertThat(access.withPassword("ADMIN", "KYLIN", HERE)).isEqualTo(Identity.LOCAL);
    refused(ErrorCode.UNAUTHENTICATED, new Access(catalog, true)::withoutCredentials);

    accounts.add("ann", Role.OPERATOR, "first password");
    refused(ErrorCode.UNAUTHENTICATED, access::withoutCredentials);
    refused(ErrorCode.CONFLICT, () -> new Access(catalog, true).accounts().remove("ann"));
    accounts.remove("ann");
    assertThat(access.isOpen()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void grantsRolesAndTokensApplyAtOnce(boolean onPostgres) throws Exception {
    if (onPostgres) {
      catalog.close();
      open(TestPostgres.newCatalog());
    }
    refused(ErrorCode.CONFLICT, () -> accounts.add("bo", Role.READER, "bo's password"));
    accounts.add("ann", Role.OPERATOR, "ann's password");
    accounts.add("Bo", Role.READER, "bo's password");
    refused(ErrorCode.CONFLICT, () -> accounts.add("BO", Role.OPERATOR, "another password"));
    refused(ErrorCode.CONFLICT, () -> accounts.remove("ann"));
    refused(ErrorCode.CONFLICT, () -> accounts.setRole("ann", Role.READER));
    Stream.of("clicks", "orders", "wages").forEach(this::createCube);
    Accounts.NewToken token = accounts.addToken("bo");
    assertThat(cubesOf(token.text())).isEmpty();

    accounts.grant("bo", "CLICKS");
    accounts.grant("bo", "orders");
    accounts.grant("bo", "orders");
    assertThat(cubesOf(token.text())).containsExactly("clicks", "orders");
    assertThat(accounts.list().get(1).cubes()).containsExactly("clicks", "orders");
    Identity before = access.withToken(token.text());
    accounts.revoke("bo", "orders");
    catalog.cubes().drop("clicks");
    createCube("clicks");
    assertThat(cubesOf(token.text())).isEmpty();
    assertThat(before.mayRead(catalog.snapshot("clicks"))).isFalse();

    accounts.grant("bo", Users.ALL_CUBES);
    createCube("later");
    assertThat(cubesOf(token.text())).hasSize(4);
    refused(ErrorCode.CONFLICT, () -> accounts.revoke("bo", "wages"));
    accounts.revoke("bo", Users.ALL_CUBES);
    assertThat(cubesOf(token.text())).isEmpty();
    accounts.setRole("bo", Role.OPERATOR);
    assertThat(access.withPassword("anyone", token.text(), HERE))
        .isEqualTo(new Identity("bo", true, null));

    accounts.revokeToken("bo", token.id());
    refused(ErrorCode.UNAUTHENTICATED, () -> access.withToken(token.text()));
    String ofTheOldBo = accounts.addToken("bo").text();
    accounts.remove("bo");
    accounts.add("bo", Role.READER, "bo's password");
    refused(ErrorCode.UNAUTHENTICATED, () -> access.withToken(ofTheOldBo));
  }

  @Test
  void anOldPasswordStopsWorkingAndNoSecretIsStored() throws IOException {
    accounts.add("ann", Role.OPERATOR, "first password");
    assertThat(access.withPassword("ANN", "first password", HERE).name()).isEqualTo("ann");
    accounts.setPassword("ann", "caf\u00e9 au lait");
    refused(ErrorCode.UNAUTHENTICATED, () -> access.withPassword("ann", "first password", HERE));
    assertThat(access.withPassword("ann", "cafe\u0301 au lait", HERE).name()).isEqualTo("ann");

    String token = accounts.addToken("ann").text();
    for (String file : List.of("catalog.db", "catalog.db-wal")) {
      assertThat(Files.readString(folder.resolve(file), ISO_8859_1))
          .doesNotContain("first password", "au lait", token.substring(20));
    }
  }

  @Test
  void usersWhoExistAndUsersWhoDoNotLookAlike() {
    accounts.add("ann", Role.OPERATOR, "ann's password");
    String message =
        refused(ErrorCode.UNAUTHENTICATED, () -> access.withPassword("ann", "wrong", HERE))
            .getMessage();
    for (String name : List.of("bo", "", "a\0b", "ann")) {
      for (String password : List.of("", "\0", "\u00ad", "x".repeat(5000))) {
        assertThat(
                refused(ErrorCode.UNAUTHENTICATED, () -> access.withPassword(name, password, HERE)))
            .hasMessage(message);
      }
    }
    Access.Challenge decoy = access.challenge("bo", HERE);
    assertThat(decoy.salt())
        .hasSameSizeAs(access.challenge("ann", HERE).salt())
        .isEqualTo(new Access(catalog, false).challenge("BO", HERE).salt())
        .isNotEqualTo(access.challenge("cy", HERE).salt());
    assertThat(decoy.iterations()).isEqualTo(access.challenge("ann", HERE).iterations());
  }

  @ParameterizedTest
  @ValueSource(strings = {"ann", "nobody"})
  void wrongPasswordsAreSlowedDownWithoutLockingOthersOut(String name) throws IOException {
    accounts.add("ann", Role.OPERATOR, "ann's password");
    String token = accounts.addToken("ann").text();
    access.withPassword("ann", "ann's password", HERE);
    Runnable wrong = () -> access.challenge(name, HERE).answer("message", new byte[32]);
    for (int i = 0; i < 10; i++) {
      refused(ErrorCode.UNAUTHENTICATED, wrong);
    }
    refused(ErrorCode.TOO_MANY_ATTEMPTS, () -> access.withPassword(name, "ann's password", HERE));
    assertThat(access.withPassword(name, token, HERE).name()).isEqualTo("ann");
    InetAddress another = InetAddress.getByAddress(new byte[] {127, 0, 0, 2});
    assertThat(access.withPassword("ann", "ann's password", another).name()).isEqualTo("ann");

    clock.advance(Duration.ofSeconds(6));
    refused(ErrorCode.UNAUTHENTICATED, wrong);
    refused(ErrorCode.TOO_MANY_ATTEMPTS, wrong);
  }

  @Test
  void theExchangeOfRfc7677LogsInUntilThePasswordChanges() {
    catalog
        .users()
        .add(
            "user",
            true,
            "SCRAM-SHA-256$4096:W22ZaJ0SNY7soEsUEjb6gQ==$WG5d8oPm3OtcPnkdi4Uo7BkeZkBFzpcXkuLmtbsT4qY=:wfPLwcE6nTWhTAmQ7tl2KeoiWGPlZqQxSrmfPwDl2dU=");
    String nonce = "rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0";
    String message =
        "n=user,r=rOprNGfwEbeRWgbNEkqO,r=%s,s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096,c=biws,r=%s"
            .formatted(nonce, nonce);
    Access.Challenge challenge = access.challenge("user", HERE);
    Access.Login login =
        challenge.answer(
            message, Base64.getDecoder().decode("dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ="));
    assertThat(challenge.serverSignature(message))
        .asBase64Encoded()
        .isEqualTo("6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=");
    assertThat(login.identity()).isEqualTo(access.withPassword("user", "pencil", HERE));

    accounts.setPassword("user", "a longer pencil");
    refused(ErrorCode.UNAUTHENTICATED, login::identity);
  }

  @Test
  void badNamesAndPasswordsAreRefused() {
    for (String name : List.of("", "a:b", "a b", "..", "x".repeat(64))) {
      refused(ErrorCode.INVALID_REQUEST, () -> accounts.add(name, Role.OPERATOR, "good password"));
    }
    for (String password : List.of("short", "two\nlines here", "x".repeat(1025))) {
      refused(ErrorCode.INVALID_REQUEST, () -> accounts.add("ann", Role.OPERATOR, password));
    }
    assertThat(access.isOpen()).isTrue();
  }
}
