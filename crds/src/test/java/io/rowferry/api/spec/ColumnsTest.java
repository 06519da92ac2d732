package io.rowferry.api.spec;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnsTest {
    @ParameterizedTest
    @CsvSource({
        "OrderID, order_id",
        "orderIDs, order_ids",
        "HTTPStatus, http_status",
        "Ship To (City), ship_to_city",
        "Address2Line, address2_line",
        "FIRST_NAME, first_name",
        "First_Name, first_name",
        "_id, _id",
        "GrößeÄnderung, größe_änderung",
        "%, %"
    })
    void snakeCaseSeparatesWords(String name, String expected) {
        assertThat(Columns.Names.SNAKE_CASE.apply(name)).isEqualTo(expected);
    }
}
