package io.rowferry.engine.failure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReasonTest {
    @ParameterizedTest
    @EnumSource
    void theOnCallPageHasItsCauseAndItsRemedyUnderItsExitStatus(Reason reason) throws IOException {
        String page = Files.readString(Path.of("../../docs/reference/on-call.md"));

        assertThat(page.split("\n### ", -1))
                .filteredOn(section -> section.contains("exits with " + reason.exitStatus()))
                .singleElement()
                .asString()
                .containsPattern("(?m)^\\|[^|]*`" + reason.word() + "`[^|]*\\| [^|]+ \\| [^|]+ \\|$");
    }
}
