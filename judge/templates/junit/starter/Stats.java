class Stats {
    static double mean(double[] numbers) {
        throw new UnsupportedOperationException("mean is not written yet");
    }

    static double median(double[] numbers) {
        throw new UnsupportedOperationException("median is not written yet");
    }
}
