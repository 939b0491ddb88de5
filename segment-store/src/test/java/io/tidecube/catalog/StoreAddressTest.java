package io.tidecube.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.environment.Secret;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FilesAddress;
import io.tidecube.files.S3Access;
import io.tidecube.files.S3Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoreAddressTest {
  private static final Secret SECRET = new Secret("password", "${env:TIDECUBE_TEST_SECRET}");

  @Test
  void travelsAndPrintsWithoutItsSecrets() throws Exception {
    StoreAddress address =
        new StoreAddress(
            new CatalogAddress.Postgres("jdbc:postgresql://127.0.0.1/db", "ann", SECRET),
            new FilesAddress.S3(
                S3Location.parse("s3://bucket/a b"),
                new S3Access(null, null, false, new S3Access.Keys("id", SECRET), false),
                new FilesAddress.Cache("cache", 1)));
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(sent)) {
      out.writeObject(address);
    }
    assertThat(new ObjectInputStream(new ByteArrayInputStream(sent.toByteArray())).readObject())
        .isEqualTo(address);
    assertThat(address + sent.toString(StandardCharsets.ISO_8859_1))
        .doesNotContain(SECRET.reveal());
  }

  @Test
  void refusesASecretInPlaceAndDoesNotQuoteIt() {
    List<Runnable> mistakes =
        List.of(
            () -> new Secret("password", "hunter2"),
            () -> new Secret("password", "${env:A}hunter2"),
            () ->
                new CatalogAddress.Postgres("jdbc:postgresql://h/db?PassWord=hunter2", null, null),
            () -> new CatalogAddress.Postgres("jdbc:postgresql://ann:hunter2@h/db", null, null),
            () -> new CatalogAddress.Postgres("postgres://ann:hunter2?@h/db", null, null),
            () -> new S3Access("https://ann:hunter2@h", null, false, null, false),
            () -> new S3Access("https://h:hunter2", null, false, null, false),
            () -> S3Location.parse("s3://ann:hunter2@bucket/a"));
    for (Runnable mistake : mistakes) {
      assertThatThrownBy(mistake::run)
          .isInstanceOf(TidecubeException.class)
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void namesAVariableThatIsNotSet() {
    assertThatThrownBy(new Secret("catalog.password", "${env:TIDECUBE_NOT_SET}")::reveal)
        .hasMessage("catalog.password needs the environment variable TIDECUBE_NOT_SET. Set it.");
  }
}
