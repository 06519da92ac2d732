package io.rowferry.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowferry.engine.row.Cell;
import java.security.GeneralSecurityException;
import java.util.Random;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class KeyedHashTest {
    @Test
    void keysAndValuesOfAnyLengthGiveWhatTheJdkGives() throws GeneralSecurityException {
        Random random = new Random(1);
        for (int length = 1; length < 150; length++) {
            String key = "k".repeat(length);
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
            KeyedHash hash = new KeyedHash(key);
            for (int i = 0; i < 3; i++) {
                byte[] bytes = new byte[1 + random.nextInt(200)];
                random.nextBytes(bytes);
                Cell value = new Cell();
                value.set(bytes, 1, bytes.length);
                assertThat(hash.of(value)).isEqualTo(mac.doFinal(value.copy()));
            }
        }
    }
}
