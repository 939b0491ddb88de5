package io.tidecube.job;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  @Test
  void onlyLargeHoldersLetGoAndOnlyWhenMemoryIsShort() {
    MemoryBudget budget = new MemoryBudget(100);
    MemoryBudget.Share large = budget.newShare();
    MemoryBudget.Share small = budget.newShare();
    large.hold(90);
    small.hold(10);
    assertThat(large.mustRelease()).isFalse();

    small.hold(20);
    assertThat(large.mustRelease()).isTrue();
    assertThat(small.mustRelease()).isFalse();

    large.hold(0);
    assertThat(budget.usedBytes()).isEqualTo(20);
  }
}
