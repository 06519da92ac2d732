package io.rowferry.storage.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.api.run.Json;
import io.rowferry.api.spec.ConnectionSpec;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BucketTest {
    @ParameterizedTest
    @CsvSource({
        "s3, https://minio.example.com:9000, If-None-Match",
        "s3, https://oss-cn-hangzhou.aliyuncs.com/, x-oss-forbid-overwrite",
        "cos, https://cos.example.com, x-cos-forbid-overwrite"
    })
    void eachServiceGetsTheHeaderThatItKnows(String type, String endpoint, String header) {
        ConnectionSpec spec =
                Json.MAPPER.convertValue(Map.of("type", type, "endpoint", endpoint), ConnectionSpec.class);
        assertThat(Bucket.noOverwrite(spec).getKey()).isEqualTo(header);
    }
}
