import VaultCore
import VaultText

/// One change to an environment.
package struct Variable: Equatable, Sendable, CustomStringConvertible, CustomReflectable {
    /// Linux's bound on one `NAME=value` with its NUL.
    private static let largestItem = 128 << 10

    package let name: String
    /// Nil clears the variable.
    package let value: Bytes?
    /// The entry, reference or line that it comes from, for messages.
    package let origin: String
    package let isSecret: Bool

    package init(_ name: String, _ value: Bytes?, origin: String, isSecret: Bool) {
        self.name = name
        self.value = value
        self.origin = origin
        self.isSecret = isSecret
    }

    /// The variable of one field, named after `stem`.
    package init(_ field: Field, of entry: EntryName, stem: String) {
        let origin = field.name == "value" ? entry.text : "\(entry.text):\(field.name)"
        self.init(
            VariableName.derived(from: stem, field: field.name), field.value, origin: origin, isSecret: !field.isPublic)
    }

    /// All that an entry gives: a variable for each field, or those of a credential set.
    package static func all(of entry: NamedContent, stem: String) throws(EnvironmentError) -> [Variable] {
        if let set = CredentialSet(entry.content) { return try set.variables(of: entry.name) }
        return entry.content.fields.map { Variable($0, of: entry.name, stem: stem) }
    }

    /// Why no program's environment can hold the value.
    var unfitnessForEnvironment: Unfitness? {
        guard let value else { return nil }
        if value.contains(.nul) { return .nul }
        return name.utf8.count + value.count + 2 > Self.largestItem ? .tooLarge(limit: "128 KiB a variable") : nil
    }

    package var description: String { "\(name)=<hidden>" }
    package var customMirror: Mirror { Mirror(self, children: ["name": name]) }
}

/// The changes that a list of selectors makes to an environment.
package struct VariableList: Sendable {
    /// In byte order of their names, each name once.
    package private(set) var variables: [Variable] = []

    package init() {}

    /// Adds variables that the user named, over earlier ones.
    package mutating func assign(_ named: [Variable]) {
        let sorted = Self.sortedByName(variables + named)
        variables = sorted.indices.filter { $0 + 1 == sorted.count || sorted[$0].name != sorted[$0 + 1].name }
            .map { sorted[$0] }
    }

    /// Adds what one selector gives, over earlier ones. Within it, a value counts for more than a clearing.
    package mutating func select(_ derived: [Variable]) throws(EnvironmentError) {
        let given = Self.sortedByName(derived.filter { $0.value != nil })
        for (first, second) in zip(given, given.dropFirst()) where first.name == second.name {
            throw .clash(variable: first.name, first: first.origin, second: second.origin)
        }
        for variable in given where VariableName.isReserved(variable.name) {
            throw .reserved(variable: variable.name, origin: variable.origin)
        }
        assign(derived.filter { $0.value == nil } + given)
    }

    package func checkFitForEnvironment() throws(EnvironmentError) {
        for variable in variables {
            guard let reason = variable.unfitnessForEnvironment else { continue }
            throw .unfit(origin: variable.origin, target: "the environment", reason)
        }
    }

    /// The `NAME=value` items of a child that would otherwise inherit `inherited`.
    package func applied(to inherited: [Bytes]) -> [Bytes] {
        let names = variables.map { Bytes($0.name.utf8) }
        let kept = inherited.filter { item in
            let name = item.prefix { $0 != .equalsSign }
            return !names.contains { $0.count == name.count && $0.elementsEqual(name) }
        }
        return kept + zip(names, variables).compactMap { name, variable in variable.value.map { name + "=".utf8 + $0 } }
    }

    /// The sort is stable, so of equal names the later stays last.
    private static func sortedByName(_ variables: [Variable]) -> [Variable] { variables.sorted { $0.name < $1.name } }
}
