package io.rowferry.e2e;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;

/** A namespace's objects as a backup tool keeps them: without UIDs, owners and status. */
record Backup(Tenant tenant, List<GenericKubernetesResource> objects) {
    /** In the order in which Velero restores them. */
    private static final List<String> KINDS = List.of(
            "v1 Secret",
            "v1 ConfigMap",
            "v1 ServiceAccount",
            "v1 Pod",
            "rowferry.io/v1alpha1 BatchSyncTask",
            "batch/v1 CronJob",
            "batch/v1 Job",
            "rbac.authorization.k8s.io/v1 Role",
            "rbac.authorization.k8s.io/v1 RoleBinding",
            "rowferry.io/v1alpha1 SyncConnection",
            "rowferry.io/v1alpha1 SyncTask");

    private static final List<String> JOB_UID_LABELS = List.of("controller-uid", "batch.kubernetes.io/controller-uid");

    /** Unlike Velero, it also keeps the Jobs and pods that have ended. */
    static Backup of(Tenant tenant) {
        List<GenericKubernetesResource> objects = new ArrayList<>();
        for (String kind : KINDS) {
            String[] words = kind.split(" ", 2);
            for (GenericKubernetesResource object : tenant.cluster
                    .client
                    .genericKubernetesResources(words[0], words[1])
                    .inNamespace(tenant.name)
                    .list()
                    .getItems()) {
                ObjectNode json =
                        tenant.cluster.client.getKubernetesSerialization().convertValue(object, ObjectNode.class);
                json.put("apiVersion", words[0]).put("kind", words[1]).remove("status");
                json.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations", "finalizers");
                if (words[1].equals("Job")) {
                    json.withObjectProperty("spec").remove("selector");
                    json.withObject("/metadata/labels").remove(JOB_UID_LABELS);
                    json.withObject("/spec/template/metadata/labels").remove(JOB_UID_LABELS);
                } else if (words[1].equals("Pod")) {
                    json.withObjectProperty("metadata").remove("finalizers");
                    json.withObjectProperty("spec").remove("nodeName");
                }
                objects.add(tenant.cluster
                        .client
                        .getKubernetesSerialization()
                        .convertValue(json, GenericKubernetesResource.class));
            }
        }
        return new Backup(tenant, objects);
    }

    /** An object that exists by now, such as the default account, is left as it is. */
    void restore() {
        tenant.cluster.createRestrictedNamespace(tenant.name);
        for (GenericKubernetesResource object : objects) {
            try {
                tenant.cluster.client.resource(object).create();
            } catch (KubernetesClientException e) {
                if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                    throw e;
                }
            }
        }
    }
}
