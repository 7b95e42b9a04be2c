import VaultCore

extension Store {
    /// Which shared secrets someone knows who no longer may, under whatever name they read them.
    package func exposureByValue() throws -> Exposure { exposure.comparingValues(in: try copy(.shared).current()) }
}
