package io.tidecube.compactor.merge;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the independent steps of one merge on a few threads, the caller's among them. */
final class Crew implements Progress {
  private final int threads;
  private final Progress progress;
  private @Nullable Throwable failure;

  Crew(int threads, Progress progress) {
    this.threads = threads;
    this.progress = progress;
  }

  /** Hears from one step at a time, and stops each once another has failed. */
  @Override
  public synchronized void advance(long rows) {
    rethrow();
    progress.advance(rows);
  }

  /** Gives the results in order. Whether it returns or throws, no step is still running. */
  <T, R> List<R> map(List<T> inputs, Function<T, R> step) {
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(inputs.size());
    AtomicInteger next = new AtomicInteger();
    Runnable work =
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < inputs.size(); i = next.getAndIncrement()) {
              results.set(i, step.apply(inputs.get(i)));
            }
          } catch (RuntimeException | Error thrown) {
            fail(thrown);
          }
        };
    List<CompletableFuture<Void>> helpers =
        IntStream.range(1, Math.min(threads, inputs.size()))
            .mapToObj(
                helper ->
                    CompletableFuture.runAsync(
                        work, task -> new Thread(task, "compactor-helper").start()))
            .toList();
    work.run();
    helpers.forEach(CompletableFuture::join);
    rethrow();
    return IntStream.range(0, inputs.size()).mapToObj(results::get).toList();
  }

  private synchronized void fail(Throwable thrown) {
    failure = failure == null ? thrown : failure;
  }

  private synchronized void rethrow() {
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
  }
}
