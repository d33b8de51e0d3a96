// As much of Godot's names as docs/engines/godot.md uses, so that the page can be compiled.
namespace Godot
{
    public struct Vector3 { public float X, Y, Z; }
    public struct Quaternion { public float X, Y, Z, W; }
    public sealed class ExportAttribute : System.Attribute { }
    public class SceneTree { public bool Paused { get; set; } }
    public class PackedScene { public T Instantiate<T>() where T : class => null; }

    public class Node
    {
        public enum ProcessModeEnum { Always }

        public ProcessModeEnum ProcessMode { get; set; }
        public virtual void _EnterTree() { }
        public virtual void _ExitTree() { }
        public virtual void _Process(double delta) { }
        public void AddChild(Node node) { }
        public void QueueFree() { }
        public SceneTree GetTree() => null;
    }

    public class RigidBody3D : Node
    {
        public bool Freeze { get; set; }
        public Vector3 Position { get; set; }
        public Quaternion Quaternion { get; set; }
        public Vector3 LinearVelocity { get; set; }
    }
}
