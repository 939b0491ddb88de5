package io.tidecube.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.access.Accounts;
import io.tidecube.access.Role;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the check alone, so that no socket is ever opened beyond loopback. */
class ExposureTest {
  @TempDir Path folder;

  @Test
  void onlyAServerWithUsersMayLeaveLoopback() throws IOException {
    Path data = folder.resolve("data");
    Exposure everywhere = new Exposure(InetAddress.getByAddress(new byte[4]), null);
    Exposure.LOOPBACK.check(data);
    assertThatThrownBy(() -> everywhere.check(data)).hasMessageContaining("tidecube user add");
    assertThat(data).doesNotExist();

    change(data, accounts -> accounts.add("ann", Role.OPERATOR, "ann's password"));
    everywhere.check(data);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data)))
        .isEqualTo("rwx------");

    try (DataFolder held = DataFolder.lock(data)) {
      assertThatThrownBy(() -> change(held.path(), accounts -> accounts.remove("ann")))
          .hasMessageContaining("last operator");
    }
    change(data, accounts -> accounts.remove("ann"));
    assertThatThrownBy(() -> everywhere.check(data)).hasMessageContaining("has no users");
  }

  private static void change(Path data, Consumer<Accounts> change) {
    DataFolder.withAccounts(
        data,
        true,
        accounts -> {
          change.accept(accounts);
          return true;
        });
  }
}
