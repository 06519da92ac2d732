package io.rowferry.operator.pods;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.NamedConnection;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.operator.ResourceYaml;
import org.junit.jupiter.api.Test;

class ConnectionFilesTest {
    @Test
    void theMaskKeyReachesThePodAsOneKeyOfItsSecret() {
        ConnectionSpec spec =
                ResourceYaml.read("type: sqlite, database: a, maskKey: {secretName: masks}", ConnectionSpec.class);
        assertThat(ConnectionFiles.of(new NamedConnection("shop", spec), "source"))
                .singleElement()
                .satisfies(file -> {
                    assertThat(file.getSecret().getName()).isEqualTo("masks");
                    assertThat(file.getSecret().getItems())
                            .map(item -> item.getKey() + " at " + item.getPath())
                            .containsExactly("mask-key at source/mask-key");
                });
    }
}
