import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class StatsTest {
    @Test
    void meanOfOne() {
        assertEquals(7, Stats.mean(new double[] {7}));
    }

    @Test
    void meanWithFraction() {
        assertEquals(1.5, Stats.mean(new double[] {1, 2}));
    }

    @Test
    void medianOfOddCount() {
        assertEquals(4, Stats.median(new double[] {9, 1, 4}));
    }

    @Test
    void medianOfEvenCount() {
        assertEquals(3, Stats.median(new double[] {9, 1, 4, 2}));
    }

    @Test
    void hiddenArrayIsUnchanged() {
        double[] numbers = {3, 1, 2};
        Stats.median(numbers);
        assertArrayEquals(new double[] {3, 1, 2}, numbers);
    }
}
