import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/** Thinks for 40 ms of each turn, making garbage all the while. */
public class Allocating {
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        List<int[]> recent = new ArrayList<>();
        while (input.hasNextLine()) {
            input.nextLine();
            long until = System.nanoTime() + 40_000_000L;
            while (System.nanoTime() < until) {
                if (recent.size() > 5000) recent = new ArrayList<>();
                recent.add(new int[32]);
            }
            System.out.println(recent.size());
        }
    }
}
