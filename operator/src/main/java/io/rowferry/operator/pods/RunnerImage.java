package io.rowferry.operator.pods;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The image of run and planning pods. */
public record RunnerImage(String name, @Nullable String pullPolicy, List<String> pullSecrets) {}
