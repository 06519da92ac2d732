/**
 * What the runner's tests share: databases and servers of their own, tasks written in YAML, and ways to disturb a run.
 * Nothing here is part of an image or a release.
 */
@NullUnmarked
package io.rowferry.testkit;

import org.jspecify.annotations.NullUnmarked;
