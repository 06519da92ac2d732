package io.rowferry.api.resource;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.rowferry.api.spec.ConnectionSpec;
import io.rowferry.api.status.ConnectionStatus;

/** See {@link ConnectionSpec}. */
@JsonClassDescription("A place that holds data, and how to log in to it.")
@Group("rowferry.io")
@Version("v1alpha1")
@Plural("syncconnections")
@ShortNames("sconn")
@Categories("rowferry")
@AdditionalPrinterColumn(name = "Type", jsonPath = ".spec.type")
@AdditionalPrinterColumn(name = "Host", jsonPath = ".spec.host")
@AdditionalPrinterColumn(name = "Database", jsonPath = ".spec.database")
@AdditionalPrinterColumn(name = "Access", jsonPath = ".spec.access")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Login", jsonPath = ".status.conditions[?(@.type==\"Connected\")].reason")
@AdditionalPrinterColumn(
        name = "In Use",
        jsonPath = ".status.permits.inUse",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Paused Until", jsonPath = ".status.pausedUntil")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class SyncConnection extends CustomResource<ConnectionSpec, ConnectionStatus> implements Namespaced {
    private static final long serialVersionUID = 1L;
}
