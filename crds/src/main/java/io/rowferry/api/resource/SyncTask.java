package io.rowferry.api.resource;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.AdditionalSelectableField;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.rowferry.api.spec.TaskSpec;
import io.rowferry.api.status.TaskStatus;

/** See {@link TaskSpec}. */
@JsonClassDescription("Copies one table, view or query into one table, on a schedule or on request.")
@Group("rowferry.io")
@Version("v1alpha1")
@Plural("synctasks")
@ShortNames("stask")
@Categories("rowferry")
@AdditionalSelectableField(jsonPath = ".status.state")
@AdditionalSelectableField(jsonPath = ".status.reason")
@AdditionalPrinterColumn(name = "Source", jsonPath = ".status.source")
@AdditionalPrinterColumn(name = "Target", jsonPath = ".status.target")
@AdditionalPrinterColumn(name = "Schedule", jsonPath = ".status.schedule")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.state")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(
        name = "Rows",
        jsonPath = ".status.lastRun.rowsWritten",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Last Success",
        jsonPath = ".status.lastSuccessTime",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Next Run", jsonPath = ".status.nextSlots[0]")
@AdditionalPrinterColumn(name = "Progress", jsonPath = ".status.progress.summary")
@AdditionalPrinterColumn(name = "Cursor", jsonPath = ".status.cursor", priority = 1)
@AdditionalPrinterColumn(name = "Waiting For", jsonPath = ".status.waitingFor", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE,
        priority = 1)
public final class SyncTask extends CustomResource<TaskSpec, TaskStatus> implements Namespaced {
    private static final long serialVersionUID = 1L;

    public TaskStatus statusOrNone() {
        return requireNonNullElse(getStatus(), TaskStatus.NONE);
    }
}
