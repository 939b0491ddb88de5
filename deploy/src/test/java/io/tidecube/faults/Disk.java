package io.tidecube.faults;

import io.tidecube.testing.processes.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A folder that can be made full. It is a tmpfs, so writes fail with a real ENOSPC. Where mounting
 * is not allowed, the processes that use it get a file size limit of 0 instead, and their writes
 * fail with EFBIG.
 */
final class Disk implements AutoCloseable {
  private static final String SIZE = "size=4g";

  /** As the process's own user, since even root may lack the right. The process may have ended. */
  private static final String LIMIT =
      "setpriv --reuid $(stat -c %u /proc/$0) --regid $(stat -c %g /proc/$0) --keep-groups"
          + " prlimit --pid=$0 --fsize=$1: || true";

  private final Path folder;
  private final boolean mounted;

  Disk(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    mounted = mount();
  }

  private boolean mount() {
    try {
      Child.run("mount", "-t", "tmpfs", "-o", SIZE, "tidecube", folder.toString());
      return true;
    } catch (IllegalStateException | UncheckedIOException notAllowed) {
      return false;
    }
  }

  boolean isMounted() {
    return mounted;
  }

  Path folder() {
    return folder;
  }

  /** What the users' writes then fail with. */
  String fill(List<Child> users) throws IOException {
    if (!mounted) {
      limit(users, "0");
      return "EFBIG";
    }
    var store = Files.getFileStore(folder);
    long size = store.getTotalSpace() - store.getUsableSpace() + (32 << 20);
    Child.run("mount", "-o", "remount,size=" + size, folder.toString());
    topUp();
    return "ENOSPC";
  }

  /** Takes any space that has come free. */
  void topUp() {
    if (mounted) {
      Child.run(
          "bash", "-c", "cat /dev/zero >> \"$0\" || true", folder.resolve("filler").toString());
    }
  }

  void free(List<Child> users) throws IOException {
    if (mounted) {
      Child.run("mount", "-o", "remount," + SIZE, folder.toString());
      Files.delete(folder.resolve("filler"));
    } else {
      limit(users, "unlimited");
    }
  }

  private static void limit(List<Child> users, String bytes) {
    for (Child user : users) {
      ProcessHandle.of(user.pid()).stream()
          .flatMap(parent -> Stream.concat(Stream.of(parent), parent.descendants()))
          .forEach(process -> Child.run("bash", "-c", LIMIT, String.valueOf(process.pid()), bytes));
    }
  }

  @Override
  public void close() {
    if (mounted) {
      Child.run("umount", "--lazy", folder.toString());
    }
  }
}
