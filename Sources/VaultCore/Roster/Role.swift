/// What a member may do. Each role includes those below it.
package enum Role: UInt8, Comparable, CaseIterable, Sendable {
    case reader = 1
    case writer, owner

    package var name: String {
        switch self {
        case .reader: "reader"
        case .writer: "writer"
        case .owner: "owner"
        }
    }

    package static func < (left: Role, right: Role) -> Bool { left.rawValue < right.rawValue }
}
