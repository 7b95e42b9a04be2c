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
    /// What to mask: the value, the secrets that it is made from, or nothing.
    package let secrets: [Bytes]
    /// The entries behind the value that only this machine has.
    package var localEntries: [EntryName] = []
    /// The entry that gave the whole value. Nil for one that is composed or written out.
    package var source: NamedContent?

    package init(_ name: String, _ value: Bytes?, origin: String, isSecret: Bool) {
        self.init(name, value, origin: origin, secrets: value.map { isSecret ? [$0] : [] } ?? [])
    }

    init(_ name: String, _ value: Bytes?, origin: String, secrets: [Bytes]) {
        self.name = name
        self.value = value
        self.origin = origin
        self.secrets = secrets
    }

    package var isSecret: Bool { !secrets.isEmpty }

    /// The variable of one field, named after `stem`.
    package init(_ field: Field, of entry: NamedContent, stem: String, keepingCase: Bool = false)
        throws(EnvironmentError)
    {
        let origin = field.name == "value" ? entry.name.text : "\(entry.name.text):\(field.name)"
        let name = VariableName.derived(from: stem, field: field.name, keepingCase: keepingCase)
        if VariableName.loadsCode(name, value: field.value) || (keepingCase && VariableName.isReservedByShells(name)) {
            throw .reserved(variable: name, origin: origin)
        }
        self.init(name, field.value, origin: origin, isSecret: entry.content.holdsSecret(in: field))
    }

    /// All that an entry gives: a variable for each field, or those of a credential set.
    package static func all(
        of entry: NamedContent, stem: String, keepingCase: Bool = false
    ) throws(EnvironmentError) -> [Variable] {
        guard let set = CredentialSet(entry.content) else {
            return try entry.content.fields.filter { !$0.isBookkeeping && $0.name != Field.serviceName }.map {
                field throws(EnvironmentError) in
                try Variable(field, of: entry, stem: stem, keepingCase: keepingCase)
            }
        }
        let variables = try set.variables(of: entry.name)
        guard entry.content.isTaggedNotSecret else { return variables }
        return variables.map { Variable($0.name, $0.value, origin: $0.origin, isSecret: false) }
    }

    /// Why no program's environment can hold the value.
    var unfitnessForEnvironment: Unfitness? {
        guard let value else { return nil }
        if value.contains(.nul) { return .nul }
        return name.utf8.count + value.count + 2 > Self.largestItem ? .tooLarge(limit: "128 KiB a variable") : nil
    }

    package func checkFitForEnvironment() throws(EnvironmentError) {
        if let reason = unfitnessForEnvironment { throw .unfit(origin: origin, target: "the environment", reason) }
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
        // One selector after another must not sort the whole list each time.
        if named.count == 1 { return insert(named[0]) }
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

    package mutating func remove(_ names: Set<String>) { variables.removeAll { names.contains($0.name) } }

    package func checkFitForEnvironment() throws(EnvironmentError) {
        for variable in variables { try variable.checkFitForEnvironment() }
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

    private mutating func insert(_ variable: Variable) {
        var range = variables.indices
        while !range.isEmpty {
            let middle = range.lowerBound + range.count / 2
            range = variables[middle].name < variable.name ? middle + 1..<range.upperBound : range.lowerBound..<middle
        }
        let place = range.lowerBound
        let isTaken = place < variables.count && variables[place].name == variable.name
        variables.replaceSubrange(place..<place + (isTaken ? 1 : 0), with: [variable])
    }

    /// The sort is stable, so of equal names the later stays last.
    private static func sortedByName(_ variables: [Variable]) -> [Variable] { variables.sorted { $0.name < $1.name } }
}
