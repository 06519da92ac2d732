<configuration>
  <include resource="logback-${ROWFERRY_LOG_FORMAT:-text}.xml"/>
  <logger name="io.rowferry" level="${ROWFERRY_LOG_LEVEL:-INFO}"/>
  <logger name="io.javaoperatorsdk.operator.LeaderElectionManager" level="INFO"/>
  <logger name="io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils" level="ERROR"/>
  <!-- These print stack traces for a namespace that is missing, or only slow to list. The operator logs failed watches itself. -->
  <logger name="io.fabric8.kubernetes.client.informers.impl.cache.Reflector" level="ERROR"/>
  <logger name="io.javaoperatorsdk.operator.processing.event.source.informer.InformerWrapper" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
