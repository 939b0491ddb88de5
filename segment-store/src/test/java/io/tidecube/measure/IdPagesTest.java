package io.tidecube.measure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class IdPagesTest {
  @Test
  void sparsePagesTakeLittleOfASmallHeap() {
    long heapBytes = 128 << 20;
    IdPages ids = new IdPages(new IdPages.Workspace(heapBytes));
    for (int page = 0; page < 4000; page++) {
      for (int id = 0; id < 100; id++) {
        ids.add(page << 16 | id * 7);
      }
    }

    assertThat(ids.count()).isEqualTo(400_000);
    assertThat(ids.retainedBytes()).isLessThan(heapBytes / 32);
  }
}
