import tracemalloc

import pytest

from anchor.batch.outcome import Outcome


@pytest.mark.parametrize("few", [pytest.param(1_000, marks=pytest.mark.slow), 30])
@pytest.mark.timeout(900)
def test_ten_times_the_rows_take_no_more_memory(batch, rows, runner, tmp_path, few):
    runner.run = lambda line, _: Outcome("failed", f"line {line}: " + "x" * 2000, {"number": str(line) * 100})

    def peak(count):
        rows.write_text("name,zip\n" + "".join(f"Member {number},{'1' * 2000}\n" for number in range(count)))
        tracemalloc.start()
        try:
            assert batch(journal=tmp_path / f"{count}.sqlite", stop_after=0).ran == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    # Keeping each row, or each outcome, would take over 2,000 bytes a row.
    assert peak(few * 10) - peak(few) < 200_000
