package io.rowferry.jsonfile;

import io.rowferry.testkit.contract.TargetContract;
import io.rowferry.testkit.contract.TargetUnderTest;

class JsonFileContractIT extends TargetContract {
    @Override
    protected TargetUnderTest newTarget() {
        return new JsonFileTarget(folder.resolve("store.json"));
    }
}
