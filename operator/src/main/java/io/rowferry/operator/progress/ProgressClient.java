package io.rowferry.operator.progress;

import io.rowferry.api.run.Json;
import io.rowferry.api.run.RunProgress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Asks one pod, without holding a thread. The pod is in a user's namespace, so its answer is limited in time and size. */
final class ProgressClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(8);
    private static final long MAX_BYTES = 8192;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(TIMEOUT)
            .build();

    /** Empty if the pod gives no usable answer. */
    CompletableFuture<Optional<RunProgress>> ask(URI pod) {
        CompletableFuture<HttpResponse<String>> request =
                http.sendAsync(HttpRequest.newBuilder(pod).build(), ProgressClient::body);
        return request.thenApply(response -> Optional.of(Json.read(response.body(), RunProgress.class)))
                .orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(failure -> {
                    request.cancel(true);
                    return Optional.empty();
                });
    }

    private static HttpResponse.BodySubscriber<String> body(HttpResponse.ResponseInfo response) {
        long length = response.headers().firstValueAsLong("Content-Length").orElse(Long.MAX_VALUE);
        return response.statusCode() == 200 && length >= 0 && length <= MAX_BYTES
                ? HttpResponse.BodySubscribers.ofString(StandardCharsets.UTF_8)
                : HttpResponse.BodySubscribers.replacing("");
    }
}
