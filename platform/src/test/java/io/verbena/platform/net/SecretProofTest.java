package io.verbena.platform.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretProofTest {
    private static final int LENGTH = 70;

    private final byte[] secret = bytes(32);
    private final byte[] challenge = bytes(24);
    private final byte[] text = bytes(LENGTH);

    private static byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        new Random(count).nextBytes(bytes);
        return bytes;
    }

    private byte[] signed(int proofBytes) {
        return SecretProof.sign(
                        secret,
                        challenge,
                        ByteBuffer.allocate(LENGTH + proofBytes).put(text))
                .array();
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 32})
    void isTheJdksHmac(int proofBytes) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(secret, "HmacSHA256"));
        mac.update(challenge);

        assertThat(signed(proofBytes)).startsWith(text).endsWith(Arrays.copyOf(mac.doFinal(text), proofBytes));
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 32})
    void failsIfAnyByteChangesOrIsMissing(int proofBytes) {
        byte[] message = signed(proofBytes);
        for (byte[] part : List.of(secret, challenge, message)) {
            for (int i = 0; i < part.length; i++) {
                part[i] ^= 1;
                assertThat(SecretProof.verify(secret, challenge, message, LENGTH, proofBytes))
                        .isFalse();
                part[i] ^= 1;
            }
        }
        assertThat(SecretProof.verify(secret, challenge, message, LENGTH, proofBytes))
                .isTrue();
        assertThat(SecretProof.verify(secret, challenge, Arrays.copyOf(message, LENGTH - 1), LENGTH, proofBytes))
                .isFalse();
    }
}
