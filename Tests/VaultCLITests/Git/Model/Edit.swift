import VaultCore

/// A `vault` command that writes.
enum Edit {
    case set(String, Mark)
    case note(String, Mark)
    case remove(String)
    case purge(String)
    case protect(String)
    case move(String, to: String)
    case copy(String, to: String)
    case resolve(ours: Bool)
    case addMember(String, key: String, Rights)
    case removeMember(String)
    case setRights(String, Rights)
    case repair(overruling: Bool = false)
    case closeFork

    var arguments: [String] {
        switch self {
        case .set(let name, _): ["set", name]
        case .note(let name, let mark): ["set", name, "--note", mark]
        case .remove(let name): ["rm", name]
        case .purge(let name): ["rm", name, "--purge"]
        case .protect(let name): ["set", name, "--protect"]
        case .move(let name, let target): ["mv", name, target, "--yes"]
        case .copy(let name, let target): ["cp", name, target]
        case .resolve(let ours): ["resolve", "--all", ours ? "--ours" : "--theirs"]
        case .addMember(let name, let key, let rights): ["member", "add", name, key] + rights.options
        case .removeMember(let name): ["member", "rm", name]
        case .setRights(let name, let rights):
            ["member", "access", name] + rights.options + (rights.grants.isEmpty ? ["--all"] : [])
        case .repair(let overruling): ["git", "repair"] + (overruling ? ["--my-members"] : [])
        case .closeFork: ["merge"]
        }
    }

    var input: String? { if case .set(_, let mark) = self { mark } else { nil } }

    /// The entries that it names.
    var names: [String] {
        switch self {
        case .set(let name, _), .note(let name, _), .remove(let name), .purge(let name), .protect(let name): [name]
        case .move(let name, let target): [name, target]
        case .copy(_, let target): [target]
        default: []
        }
    }

    /// The member whose access it is meant to change.
    var member: String? {
        switch self {
        case .addMember(let name, _, _), .removeMember(let name), .setRights(let name, _): name
        default: nil
        }
    }

    var isMerge: Bool {
        switch self {
        case .repair, .closeFork: true
        default: false
        }
    }
}

/// Git bringing the changes from `bases` to `theirs` into a work tree.
struct Integration {
    enum Kind { case merge, squash, rebase, pick, revert }

    let kind: Kind
    /// Several, after merges that crossed.
    let bases: [Ledger]
    let theirs: Ledger
}
