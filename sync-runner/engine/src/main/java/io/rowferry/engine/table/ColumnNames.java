package io.rowferry.engine.table;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** How a name that a user wrote finds its column. */
public final class ColumnNames {
    private static final Pattern SEPARATORS = Pattern.compile("[\\s\\p{Z}_-]+");

    /** The ways in which two names can be one, from the strictest on. Each turns such names into equal texts. */
    public static final List<UnaryOperator<String>> SPELLINGS =
            List.of(name -> name, name -> name.strip().toLowerCase(Locale.ROOT), ColumnNames::fold);

    private ColumnNames() {}

    /** The candidate with this name, in the strictest spelling that any has. Empty if several have it so. */
    public static <T> Optional<T> find(String name, List<T> candidates, Function<T, String> nameOf) {
        List<T> closest = closest(name, candidates, nameOf);
        return closest.size() == 1 ? Optional.of(closest.get(0)) : Optional.empty();
    }

    /** All the candidates that have this name, in the strictest spelling that any has. */
    public static <T> List<T> closest(String name, List<T> candidates, Function<T, String> nameOf) {
        List<T> found = new ArrayList<>();
        for (UnaryOperator<String> spelling : SPELLINGS) {
            String wanted = spelling.apply(name);
            for (T candidate : candidates) {
                if (spelling.apply(nameOf.apply(candidate)).equals(wanted)) {
                    found.add(candidate);
                }
            }
            if (!found.isEmpty()) {
                break;
            }
        }
        return found;
    }

    /** The name in lower case, without spaces, hyphens and underscores. One that has nothing else stays as it is. */
    public static String fold(String name) {
        String folded = SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
        return folded.isEmpty() ? name : folded;
    }

    /** The names in quotes, for a message. */
    public static String list(Collection<String> names) {
        return names.stream().map(name -> "'" + name + "'").collect(joining(", "));
    }
}
