import java.io.*;
import java.util.*;
import java.util.stream.*;

/** The compiler's archive holds the classes that it needs for this program, so it uses what students often do. */
public class Training {
    enum Kind { ODD, EVEN }

    interface Shape { double area(); }

    static class Pair<T extends Comparable<T>> implements Comparable<Pair<T>> {
        T first;

        @Override
        public int compareTo(Pair<T> other) { return first.compareTo(other.first); }
    }

    public static void main(String[] arguments) throws IOException {
        Map<String, List<Integer>> groups = new HashMap<>();
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(System.in))) {
            for (String word : reader.readLine().split(" ")) {
                groups.computeIfAbsent(word, key -> new ArrayList<>()).add(word.length());
            }
        } catch (NumberFormatException | IllegalStateException error) {
            throw new RuntimeException("bad input: " + error);
        }
        int[][] table = new int[new Scanner(System.in).nextInt()][2];
        switch (table.length % 2 == 0 ? Kind.EVEN : Kind.ODD) {
            case ODD: System.out.printf("%d%n", Math.max(table.length, 1L)); break;
            default: assert table.length > 0;
        }
        Shape shape = new Shape() { public double area() { return 0.5; } };
        System.out.println(groups.keySet().stream().map(String::trim).collect(Collectors.joining()) + shape.area());
    }
}
