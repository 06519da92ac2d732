package io.rowferry.api.run;

import java.util.Set;

/** The environment variables that the operator sets in its pods, and that the runner reads. */
public final class PodEnvironment {
    /**
     * The address at which a long run serves its progress. A run opens no port unless both the address and the port are
     * set.
     */
    public static final String ADDRESS = "ROWFERRY_METRICS_ADDRESS";

    public static final String PORT = "ROWFERRY_METRICS_PORT";
    public static final String NAMESPACE = "ROWFERRY_NAMESPACE";
    public static final String POD_UID = "ROWFERRY_POD_UID";

    /** The pod's number in a run with several pods, from 0. Kubernetes sets it in each pod of an Indexed Job. */
    public static final String POD_INDEX = "JOB_COMPLETION_INDEX";

    /** In a run with several pods, the UID of their Job, by which they tell each other from the pods of other attempts. */
    public static final String JOB_UID = "ROWFERRY_JOB_UID";

    /** A PEM file of authorities to trust besides Java's own. */
    public static final String CA_BUNDLE = "ROWFERRY_CA_BUNDLE";

    /** If {@code true}, temporary files keep their names while they are in use, so that the kubelet counts them. */
    public static final String VISIBLE_TEMPORARY_FILES = "ROWFERRY_VISIBLE_TEMPORARY_FILES";

    /** How many bytes of temporary files the pod may have before it is evicted, or its volume is full. */
    public static final String SCRATCH_BYTES = "ROWFERRY_SCRATCH_BYTES";

    /**
     * A resource group may not set these variables. Two of them come from Kubernetes, and decide where a planning pod
     * sends its token.
     */
    public static final Set<String> RESERVED = Set.of(
            ADDRESS,
            PORT,
            NAMESPACE,
            POD_UID,
            POD_INDEX,
            JOB_UID,
            CA_BUNDLE,
            VISIBLE_TEMPORARY_FILES,
            SCRATCH_BYTES,
            LogLine.FORMAT,
            "KUBERNETES_SERVICE_HOST",
            "KUBERNETES_SERVICE_PORT");

    private PodEnvironment() {}
}
