package io.rowferry.node;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * Stands in for a service mesh. A webhook adds a proxy container to every new pod of a namespace that asks for it. The
 * proxy has no process, and is reported as running until its pod is stopped.
 */
final class Sidecars {
    static final String WEBHOOK_PATH = "/inject";

    private static final String IMAGE = "local-node/proxy";
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The proxy comes first, as it does in meshes that hold the other containers back until it is ready. */
    private static final String PATCH = """
            [{"op": "add", "path": "/spec/containers/0", "value": {
              "name": "proxy", "image": "%s",
              "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}}}]
            """.formatted(IMAGE);

    private Sidecars() {}

    static boolean isSidecar(Container container) {
        return container.getImage().equals(IMAGE);
    }

    static List<Container> of(Pod pod) {
        return pod.getSpec().getContainers().stream()
                .filter(Sidecars::isSidecar)
                .toList();
    }

    /** The container that gets a process. */
    static Container mainContainer(Pod pod) {
        List<Container> containers = pod.getSpec().getContainers();
        return containers.stream()
                .filter(container -> !isSidecar(container))
                .findFirst()
                .orElse(containers.get(0));
    }

    static String webhookConfiguration(int port, byte[] certificate) {
        return """
                apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: {name: local-node-sidecar}
                webhooks:
                  - name: sidecar.local-node.rowferry.io
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    timeoutSeconds: 30
                    namespaceSelector: {matchLabels: {%s: enabled}}
                    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
                    clientConfig: {url: "https://127.0.0.1:%d%s", caBundle: "%s"}
                """.formatted(
                LocalNode.SIDECAR_LABEL, port, WEBHOOK_PATH, Base64.getEncoder().encodeToString(certificate));
    }

    static void inject(HttpExchange exchange) throws IOException {
        String uid = JSON.readTree(exchange.getRequestBody()).at("/request/uid").asText();
        Map<String, Object> response = Map.of(
                "uid", uid, "allowed", true, "patchType", "JSONPatch", "patch", PATCH.getBytes(StandardCharsets.UTF_8));
        byte[] review = JSON.writeValueAsBytes(
                Map.of("apiVersion", "admission.k8s.io/v1", "kind", "AdmissionReview", "response", response));
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, review.length);
            exchange.getResponseBody().write(review);
        }
    }
}
