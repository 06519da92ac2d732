package io.rowferry.operator;

import io.fabric8.kubernetes.client.Config;
import io.rowferry.operator.cluster.Clients;
import java.io.IOException;
import java.time.Clock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the operator until it is told to stop, or loses its Lease. */
public final class OperatorMain {
    private static final Logger LOG = LoggerFactory.getLogger(OperatorMain.class);

    private OperatorMain() {}

    public static void main(String[] arguments) {
        try {
            OperatorSettings settings = OperatorSettings.from(System.getenv());
            RunningOperator operator = new RunningOperator(
                    settings,
                    Clients.builder(Config.autoConfigure(null)).build(),
                    Clock.systemUTC(),
                    () -> Runtime.getRuntime().halt(1));
            Runtime.getRuntime().addShutdownHook(new Thread(operator::close));
            operator.start();
        } catch (IllegalArgumentException e) {
            LOG.error("{}", e.getMessage());
            Runtime.getRuntime().halt(2);
        } catch (IOException | RuntimeException e) {
            LOG.error(
                    "Cannot start. Check that the CRDs are installed, and that the operator has its chart's RBAC.", e);
            Runtime.getRuntime().halt(1);
        }
    }
}
