package io.tidecube.postgres;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** Reads a client's messages on a thread of its own, which sees at once when the client goes. */
final class Inbox implements AutoCloseable {
  private static final int OVERHEAD_BYTES = 128;

  private final BlockingQueue<Optional<Message>> messages = new LinkedBlockingQueue<>();

  /** Bounds how far the reading runs ahead. */
  private final Semaphore room = new Semaphore(PostgresLimits.MESSAGE_BYTES + OVERHEAD_BYTES);

  private final Future<?> reading;

  Inbox(DataInputStream input, ExecutorService threads, Runnable onEnd) {
    reading =
        threads.submit(
            () -> {
              try {
                readAll(input);
                return null;
              } finally {
                onEnd.run();
                messages.add(Optional.empty());
              }
            });
  }

  private void readAll(DataInputStream input) throws IOException, InterruptedException {
    while (true) {
      char type = (char) input.readUnsignedByte();
      int length = input.readInt();
      if (length < Integer.BYTES) {
        return;
      }
      int bytes = length - Integer.BYTES;
      if (bytes > PostgresLimits.MESSAGE_BYTES) {
        room.acquire(OVERHEAD_BYTES);
        messages.add(Optional.of(Message.oversize(type)));
        input.skipNBytes(bytes);
      } else {
        room.acquire(bytes + OVERHEAD_BYTES);
        messages.add(Optional.of(Message.read(type, bytes, input)));
      }
    }
  }

  /** Waits for the next message. Throws once there will be none. */
  Message next() throws IOException {
    try {
      Message message = messages.take().orElseThrow(EOFException::new);
      room.release(message.size() + OVERHEAD_BYTES);
      return message;
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new IOException("The server is stopping.", stopping);
    }
  }

  @Override
  public void close() {
    reading.cancel(true);
  }
}
