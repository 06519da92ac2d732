package io.rowferry.operator;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    /** A SyncResourceGroup is checked by the same code. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"runAsUser": 0}                                                     | no pod runs as root
            {"supplementalGroups": [-1]}                                         | negative
            {"scratch": {"size": "20"}}                                          | Give it a unit
            {"scratch": {"size": "20 GB"}}                                       | is not a quantity
            {"scratch": {"size": "2Gi", "storageClassName": ""}}                 | storageClassName is empty
            {"scratch": {"size": "2Gi"}, "resources": {"limits": {"ephemeral-storage": "1Gi"}}} | above resources.limits
            {"env": [{"name": "KUBERNETES_SERVICE_HOST", "value": "x"}]}         | may not set KUBERNETES_SERVICE_HOST
            {"env": [{"name": "A=B", "value": "x"}]}                             | Use letters
            {"env": [{"name": "A", "value": "1"}, {"name": "A", "value": "2"}]}  | sets A twice
            {"jobLabels": {"rowferry.io/task": "x"}}                             | may not set
            """)
    void wrongDefaultsForRunsAreRefusedWithTheirCause(String defaults, String cause) {
        Map<String, String> environment =
                Map.of("ROWFERRY_RUNNER_IMAGE", "runner", "ROWFERRY_NAMESPACE", "n", "ROWFERRY_RUN_DEFAULTS", defaults);

        assertThatThrownBy(() -> OperatorSettings.from(environment))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("runDefaults", cause);
    }
}
