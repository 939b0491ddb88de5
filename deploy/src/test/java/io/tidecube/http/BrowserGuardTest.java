package io.tidecube.http;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.error.TidecubeException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrowserGuardTest {
  @ParameterizedTest
  @CsvSource({
    // Host, Origin, encrypted, beyond loopback, allowed
    "localhost:7070, , false, false, true",
    "127.0.0.2:7070, http://127.0.0.2:7070, false, false, true",
    "[::1]:7070, https://[::1]:7070, true, false, true",
    "127.0.0.1.shop.example, , false, false, false",
    "shop.example:7070, http://shop.example:7070, false, false, false",
    "localhost:7070, http://localhost:3000, false, false, false",
    "cubes.example:7070, , false, true, true",
    "cubes.example, https://cubes.example, false, true, true",
    "cubes.example, http://cubes.example, true, true, false",
    "cubes.example, https://shop.example, true, true, false",
    "cubes.example, null, true, true, false"
  })
  void letsThroughOnlyProgramsAndTheServersOwnPages(
      String host, String origin, boolean encrypted, boolean beyondLoopback, boolean allowed) {
    Runnable check = () -> BrowserGuard.check(host, origin, encrypted, beyondLoopback);
    if (allowed) {
      assertThatCode(check::run).doesNotThrowAnyException();
    } else {
      assertThatThrownBy(check::run).isInstanceOf(TidecubeException.class);
    }
  }
}
