import VaultCore
import VaultText

/// What is to become of one variable in one environment.
package struct VariableChange: Sendable, CustomReflectable {
    package enum Action: Sendable {
        /// A secret, unless it is a setting now and the value could not be a secret.
        case set(Bytes)
        case setting(Bytes)
        case secret(Bytes)
        /// What its line in `vault.yaml` is to say: `vault://REFERENCE`, or text with placeholders.
        case reference(String)
        case remove
    }

    /// Nil in a project that names no environment.
    package let environment: String?
    package let name: String
    package var action: Action
    /// The variable that it is copied from. A new entry takes that one's expiry, service and passphrase.
    var original: ResolvedVariable?

    package init(_ name: String, in environment: String?, _ action: Action) {
        self.environment = environment
        self.name = name
        self.action = action
    }

    package var value: Bytes? {
        switch action {
        case .set(let value), .setting(let value), .secret(let value): value
        case .reference, .remove: nil
        }
    }

    package var customMirror: Mirror { Mirror(self, children: ["name": name]) }
}

/// What a change does, for the one who asked for it.
package struct VariableOutcome: Sendable {
    package enum Effect: String, Sendable { case added, replaced, unchanged, removed }

    package let environment: String?
    package let name: String
    package let effect: Effect
    /// Nil for a line of `vault.yaml` that needs no entry of its own, and after a removal.
    package var entry: EntryName?
    /// What it was before.
    package var earlier: ResolvedVariable?
    /// The entry that held it, where that stays because something else needs it.
    package var keptEntry: EntryName?
}
