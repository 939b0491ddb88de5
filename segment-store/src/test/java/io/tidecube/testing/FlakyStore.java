package io.tidecube.testing;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.files.FileStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A real store whose process dies at a chosen step, and does nothing from then on. A step is the
 * moment before, or after, any change to a file or to the catalog, so a reply can be lost too.
 */
public final class FlakyStore implements FileStore {
  private final StoreAddress address;
  private final FileStore files;
  private final AtomicLong stepsLeft = new AtomicLong(Long.MAX_VALUE);
  private volatile boolean onlyAtCommits;
  private volatile Runnable beforeFileChange = () -> {};
  private final AtomicInteger listings = new AtomicInteger();

  public FlakyStore(StoreAddress address) {
    this.address = address;
    files = address.files().open();
  }

  public Catalog open(Clock clock) {
    return new Catalog(() -> flaky(Connection.class, address.catalog().connect()), this, clock);
  }

  public void crashAfter(long steps) {
    stepsLeft.set(steps);
  }

  /** Leaves out the steps within a transaction, which are all alike to its caller. */
  public void stepOnlyAtCommits() {
    onlyAtCommits = true;
  }

  /** Lets a test stall or refuse what is done to files. */
  public void beforeEachFileChange(Runnable action) {
    beforeFileChange = action;
  }

  public void recover() {
    stepsLeft.set(Long.MAX_VALUE);
  }

  public boolean crashed() {
    return stepsLeft.get() < 0;
  }

  public int listings() {
    return listings.get();
  }

  private void fileStep() {
    beforeFileChange.run();
    if (stepsLeft.decrementAndGet() < 0) {
      throw new UncheckedIOException(new IOException("crashed"));
    }
  }

  private void catalogStep() throws SQLException {
    if (stepsLeft.decrementAndGet() < 0) {
      throw new SQLException("crashed");
    }
  }

  private <T> T flaky(Class<T> type, Object real) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          boolean commits = arguments != null && "COMMIT".equals(arguments[0]);
          if (commits || (!onlyAtCommits && method.getName().equals("executeUpdate"))) {
            catalogStep();
          }
          Object result = call(real, method, arguments);
          if (commits) {
            catalogStep();
          }
          return result instanceof Statement ? flaky(method.getReturnType(), result) : result;
        };
    return type.cast(
        Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static Object call(Object real, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }

  @Override
  public OutputStream create(String path) {
    fileStep();
    OutputStream real = files.create(path);
    return new ByteArrayOutputStream() {
      @Override
      public void close() throws IOException {
        try (real) {
          real.write(buf, 0, count / 2);
          fileStep();
          real.write(buf, count / 2, count - count / 2);
        }
      }
    };
  }

  @Override
  public byte[] read(String path, long offset, int length) {
    return files.read(path, offset, length);
  }

  @Override
  public void delete(String path) {
    fileStep();
    files.delete(path);
  }

  @Override
  public List<Entry> list(String folder) {
    listings.incrementAndGet();
    return files.list(folder);
  }
}
