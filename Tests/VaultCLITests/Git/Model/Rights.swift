import VaultCore

/// A folder that the model may grant, or "" for the names outside all of them.
typealias Area = String

extension Area {
    /// Each comes after those that enclose it.
    static let all: [Area] = ["", "dev/", "dev/db/", "prod/"]

    static func holding(_ name: String) -> Area { all.last(where: name.hasPrefix) ?? "" }
}

/// What one member may do, by the model's own reckoning. Without grants, `role` holds everywhere.
struct Rights: Equatable, CustomStringConvertible {
    let role: Role
    private(set) var grants: [Area: Role] = [:]

    init(_ role: Role) { self.role = role }

    init(only grants: [Area: Role]) {
        role = grants.values.max() ?? .reader
        self.grants = grants
    }

    init(_ access: Access) {
        role = access.role
        grants = Dictionary(uniqueKeysWithValues: access.grants.map { ($0.folder.text, $0.role) })
    }

    /// For a name or an area.
    subscript(name: String) -> Role? { grants.isEmpty ? role : grants.filter { name.hasPrefix($0.key) }.values.max() }

    var options: [String] { ["--role", role.name] + sorted.flatMap { ["--only", "\($0.key)=\($0.value.name)"] } }

    var description: String {
        grants.isEmpty
            ? "\(role.name.prefix(1))" : sorted.map { "\($0.key)\($0.value.name.prefix(1))" }.joined(separator: ",")
    }

    private var sorted: [(key: Area, value: Role)] { grants.sorted { $0.key < $1.key } }
}

/// An owner's change, after which a member who stays no longer reads an area.
struct Narrowing: Hashable {
    let member: String
    let area: Area
    /// The record of the roster that made it.
    let pin: String
}
