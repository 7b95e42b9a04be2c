extension Content {
    /// The fields that were added, changed or dropped since `earlier`.
    package func fieldNames(differingIn earlier: Content) -> [String] {
        (fields.filter { earlier.field($0.name) != $0 } + earlier.fields.filter { self[$0.name] == nil }).map(\.name)
    }

    /// Words for whatever else differs.
    package func metadataNames(differingIn earlier: Content) -> [String] {
        let parts = [
            ("kind", earlier.kind != kind), ("note", earlier.metadata.note != metadata.note),
            ("owner", earlier.metadata.owner != metadata.owner), ("tags", earlier.metadata.tags != metadata.tags),
            ("expiry", earlier.metadata.expires != metadata.expires), ("protection", earlier.protection != protection),
        ]
        return parts.filter { $0.1 }.map { $0.0 }
    }
}
