package io.rowferry.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OnCallPageTest {
    /** The first word given to a problem, a wait, a failure or a warning, or a constant that is passed to one. */
    private static final Pattern REASON = Pattern.compile(
            "(?:(?:\\bProblem|\\binvalid|\\bWait|Outcome\\.failed)\\(|Notice\\(\\s*true,|String (?:NO_CAPACITY|SLOT_FAILED|TERMINATED) =)\\s*\"([A-Z][A-Za-z]+)\"");

    @Test
    void everyReasonHasItsCauseAndItsRemedy() throws IOException {
        Set<String> reasons = new TreeSet<>();
        try (Stream<Path> operator = Files.walk(Path.of("src/main"));
                Stream<Path> api = Files.walk(Path.of("../crds/src/main"))) {
            for (Path file :
                    Stream.concat(operator, api).filter(Files::isRegularFile).toList()) {
                REASON.matcher(Files.readString(file)).results().forEach(match -> reasons.add(match.group(1)));
            }
        }
        String page = Files.readString(Path.of("../docs/reference/on-call.md"));

        assertThat(reasons)
                .contains(
                        "ConnectionMissing", "TooFewConnections", "CannotStart", "Paused", "NoCapacity", "TriggersLeft")
                .filteredOn(reason -> !Pattern.compile("(?m)^\\|[^|]*`" + reason + "`[^|]*\\| [^|]+ \\| [^|]+ \\|$")
                        .matcher(page)
                        .find())
                .as("the reasons that docs/reference/on-call.md lacks")
                .isEmpty();
    }
}
