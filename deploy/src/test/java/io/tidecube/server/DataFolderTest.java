package io.tidecube.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataFolderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {DataFolder.FLINK, DataFolder.UPLOADS})
  void takesOnlyTheScratchFoldersOfAnEarlierServer(String name) throws IOException {
    Path scratch = Files.createDirectory(folder.resolve(name));
    assertThatThrownBy(() -> DataFolder.lock(folder).close())
        .hasMessageContaining("would empty " + scratch);
    assertThat(folder.resolve("server.lock")).doesNotExist();

    Files.delete(scratch);
    DataFolder.lock(folder).close();
    Files.createDirectory(scratch);
    DataFolder.lock(folder).close();
  }
}
