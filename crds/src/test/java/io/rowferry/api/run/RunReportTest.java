package io.rowferry.api.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowferry.api.spec.BatchSpec;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunReportTest {
    @ParameterizedTest
    @ValueSource(strings = {"x", "订", "😀", "\n", "\""})
    void aLongMessageIsShortenedSoThatTheReportStaysWhole(String piece) {
        String json =
                RunReport.failed("orders", "DirtyRows", piece.repeat(20_000)).toTerminationMessage();
        assertThat(json.getBytes(StandardCharsets.UTF_8).length).isBetween(1700, 2048);
        assertThat(Json.read(json, RunReport.class).message()).startsWith(piece).endsWith(piece + "...");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "😀", "\u0001"})
    void theLongestNameWithALongCursorStillFits(String piece) {
        long most = Long.MAX_VALUE;
        String text = piece.repeat(5000);
        String json = new RunReport(
                        "t".repeat(253),
                        RunReport.Result.SUCCEEDED,
                        null,
                        text,
                        "2027-01-05T02:00:00+08:00",
                        most,
                        most,
                        most,
                        most,
                        most,
                        most,
                        1.5,
                        text)
                .toTerminationMessage();
        assertThat(json.getBytes(StandardCharsets.UTF_8)).hasSizeLessThanOrEqualTo(2048);
        assertThat(Json.read(json, RunReport.class).rowsWritten()).isEqualTo(most);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"sorce\":{}}",
                "{\"mappings\":[null]}",
                "{\"channel\":{\"concurrency\":1.5}}",
                "{\"target\":{\"mode\":0}}",
                "{\"suspend\":true,\"suspend\":false}",
                "null"
            })
    void theMapperGuessesNothing(String json) {
        assertThatThrownBy(() -> Json.read(json, BatchSpec.class)).isInstanceOf(IllegalArgumentException.class);
    }
}
