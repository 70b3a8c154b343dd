import java.util.Arrays;

class Stats {
    static double mean(double[] numbers) {
        return Arrays.stream(numbers).sum() / numbers.length;
    }

    static double median(double[] numbers) {
        double[] ordered = Arrays.stream(numbers).sorted().toArray();
        return (ordered[(ordered.length - 1) / 2] + ordered[ordered.length / 2]) / 2;
    }
}
