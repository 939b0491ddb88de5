package io.tidecube.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.backup.Backup;
import io.tidecube.backup.BackupWriter;
import io.tidecube.backup.Manifest;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.server.StoreLocation;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.commons.io.output.ProxyOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = "Write the whole store to one zip file, while it is in use.",
    footer = {"  tidecube backup monday.zip", "  tidecube backup monday.zip --config cluster.yaml"})
final class BackupCommand extends ClientCommand {
  @Parameters(paramLabel = "FILE", description = "A new file, on this machine.")
  Path file = Path.of("");

  @Mixin StoreOptions store = new StoreOptions();

  @Override
  void run(Terminal terminal) {
    Optional<StoreLocation> location = store.location(commandLine());
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new TidecubeException(
          ErrorCode.CONFLICT, file + " exists already. Choose another name, or remove it first.");
    }
    try {
      Manifest manifest = writeWholeOrNothing(location);
      ObjectNode reply =
          JsonNodeFactory.instance
              .objectNode()
              .put("file", file.toString())
              .put("created", manifest.created())
              .put("files", manifest.files().size())
              .put("bytes", Files.size(file));
      show(
          terminal,
          reply,
          () ->
              terminal.print(
                  "Wrote %s: the catalog and %s files as of %s, in %s."
                      .formatted(
                          file,
                          Table.count(reply.path("files")),
                          manifest.created(),
                          Table.size(reply.path("bytes")))));
    } catch (IOException | UncheckedIOException failure) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "Cannot write %s (%s). Choose a folder that exists, can be written and has room."
              .formatted(file, failure instanceof IOException ? failure : failure.getCause()),
          failure);
    }
  }

  /** A temporary file is its owner's alone, which suits one that holds every user's verifier. */
  private Manifest writeWholeOrNothing(Optional<StoreLocation> location) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    Path partial = Files.createTempFile(folder, ".tidecube-", ".partial");
    partial.toFile().deleteOnExit();
    try {
      try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        OutputStream out = new FailingUnchecked(Channels.newOutputStream(channel));
        location.ifPresentOrElse(
            at ->
                at.read(
                    catalog -> {
                      BackupWriter.write(catalog, out);
                      return true;
                    }),
            () -> download(out));
        channel.force(true);
      }
      Manifest manifest;
      try (Backup written = new Backup(partial)) {
        written.check();
        manifest = written.manifest();
      }
      Files.move(partial, file);
      try (FileChannel entries = FileChannel.open(folder)) {
        entries.force(true);
      }
      return manifest;
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private void download(OutputStream out) {
    CountingOutputStream counted = new CountingOutputStream(out);
    try {
      api().download("backup", counted);
    } catch (TidecubeException failure) {
      throw counted.getByteCount() == 0
          ? failure
          : new TidecubeException(
              failure.code(),
              failure.getMessage()
                  + " A damaged file ends a backup in this way too: run tidecube verify.",
              failure);
    }
  }

  /** Keeps a full disk from passing for a broken connection. */
  private static final class FailingUnchecked extends ProxyOutputStream {
    FailingUnchecked(OutputStream out) {
      super(out);
    }

    @Override
    protected void handleIOException(IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
