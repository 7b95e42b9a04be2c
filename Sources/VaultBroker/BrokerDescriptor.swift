/// What `vault` opens for the broker, which reads its plan from standard input.
package enum BrokerDescriptor {
    /// A socket on which the sandbox's first process sends its listeners.
    package static let listeners: Int32 = 3
    /// A pipe that turns readable when the command or `vault` has ended.
    package static let lifeline: Int32 = 4
    package static let log: Int32 = 5
}
