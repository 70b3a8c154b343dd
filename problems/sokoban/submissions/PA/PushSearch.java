// Breadth-first search over pushes that avoids dead squares and 2x2 blocks, with no heuristic.
// It solves the middle maps, but drowns in positions on the large ones. It gives up after 30 seconds.
import java.io.*;
import java.util.*;

public class PushSearch {
    static final int WIDTH = 32;
    static final int[] STEP = {-WIDTH, WIDTH, -1, 1};
    static char[] grid;
    static boolean[] live;
    static BitSet goals = new BitSet();

    record Node(BitSet boxes, int player, Node parent, int direction) {}

    record Key(BitSet boxes, int region) {
        @Override
        public int hashCode() {
            long hash = region;
            for (long word : boxes.toLongArray()) hash = (hash ^ hash >>> 29 ^ word) * 0x9e3779b97f4a7c15L;
            return (int) (hash >>> 32);
        }
    }

    public static void main(String[] args) throws IOException {
        StringBuilder text = new StringBuilder();
        new BufferedReader(new InputStreamReader(System.in)).lines()
                .forEach(line -> text.append(line).append(" ".repeat(WIDTH - line.length())));
        grid = text.toString().toCharArray();
        live = new boolean[grid.length];
        BitSet start = new BitSet();
        int player = 0;
        for (int cell = 0; cell < grid.length; cell++) {
            if ("$*".indexOf(grid[cell]) >= 0) start.set(cell);
            if (".*+".indexOf(grid[cell]) >= 0) goals.set(cell);
            if ("@+".indexOf(grid[cell]) >= 0) player = cell;
        }
        goals.stream().forEach(PushSearch::markLive);

        Set<Key> seen = new HashSet<>();
        Deque<Node> queue = new ArrayDeque<>(List.of(new Node(start, player, null, 0)));
        long end = System.currentTimeMillis() + 30_000;
        while (!queue.peek().boxes.equals(goals)) {
            if (System.currentTimeMillis() > end) return;
            Node node = queue.poll();
            byte[] arrival = walk(node);
            int region = 0;
            while (arrival[region] == 0) region++;
            if (!seen.add(new Key(node.boxes, region))) continue;
            for (int box : node.boxes.stream().toArray())
                for (int direction = 0; direction < 4; direction++) {
                    int to = box + STEP[direction];
                    if (arrival[box - STEP[direction]] == 0 || !live[to] || node.boxes.get(to)) continue;
                    BitSet boxes = (BitSet) node.boxes.clone();
                    boxes.clear(box);
                    boxes.set(to);
                    if (!inDeadBlock(boxes, to)) queue.add(new Node(boxes, box, node, direction));
                }
        }

        StringBuilder moves = new StringBuilder();
        for (Node node = queue.peek(); node.parent != null; node = node.parent) {
            byte[] arrival = walk(node.parent);
            arrival[node.player] = (byte) (node.direction + 1);
            for (int cell = node.player; cell != node.parent.player; cell -= STEP[arrival[cell] - 1])
                moves.append("UDLR".charAt(arrival[cell] - 1));
        }
        System.out.println(moves.reverse());
        System.err.println(seen.size() + " states");
    }

    /** Marks every cell from which a box can be pushed to this one. */
    static void markLive(int cell) {
        if (live[cell]) return;
        live[cell] = true;
        for (int step : STEP) if (grid[cell + step] != '#' && grid[cell + 2 * step] != '#') markLive(cell + step);
    }

    /** For each cell that the player can walk to, one more than the direction of the last step. */
    static byte[] walk(Node node) {
        byte[] arrival = new byte[grid.length];
        int[] queue = new int[grid.length];
        queue[0] = node.player;
        arrival[node.player] = 1;
        for (int head = 0, tail = 1; head < tail; head++)
            for (int direction = 0; direction < 4; direction++) {
                int next = queue[head] + STEP[direction];
                if (arrival[next] != 0 || grid[next] == '#' || node.boxes.get(next)) continue;
                arrival[next] = (byte) (direction + 1);
                queue[tail++] = next;
            }
        return arrival;
    }

    static boolean inDeadBlock(BitSet boxes, int box) {
        for (int corner : new int[] {box, box - 1, box - WIDTH, box - WIDTH - 1}) {
            boolean full = true, stray = false;
            for (int cell : new int[] {corner, corner + 1, corner + WIDTH, corner + WIDTH + 1}) {
                full &= grid[cell] == '#' || boxes.get(cell);
                stray |= boxes.get(cell) && !goals.get(cell);
            }
            if (full && stray) return true;
        }
        return false;
    }
}
