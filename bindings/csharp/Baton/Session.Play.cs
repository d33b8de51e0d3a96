// Input, and the steps of predicted and rollback types (play.h).
using System;
using Baton.Native;

namespace Baton
{
    public sealed unsafe partial class Session
    {
        /// <summary>About the Step event that was polled last.</summary>
        public StepInfo Step
        {
            get
            {
                var info = new baton_step_info { size = (nuint)sizeof(baton_step_info) };
                C.baton_describe_step(Handle, &info).Check();
                return new StepInfo(info);
            }
        }

        /// <summary>
        /// Brings Input and Step events. Call it everywhere, before the first frame. For a match,
        /// `inputDelay` is in ticks, and by default follows the links; and `audit` runs recent ticks
        /// again, to check the steps.
        /// </summary>
        public void AttachPlay(uint? inputDelay = null, bool audit = true)
        {
            var config = new baton_play_config
            {
                size = (nuint)sizeof(baton_play_config),
                input_delay = inputDelay == 0 ? C.BATON_NO_INPUT_DELAY : inputDelay ?? 0,
                no_audit = Convert.ToUInt32(!audit),
            };
            C.baton_attach_play(Handle, &config).Check();
        }

        /// <summary>How many people play at this machine; 1 at first.</summary>
        public void SetControllers(uint count) => C.baton_set_controllers(Handle, count).Check();

        /// <summary>It holds until it is set again. An Input event's Number is the controller.</summary>
        public void SetInput<T>(Input<T> input, T value, uint controller = 1) where T : unmanaged
        {
            uint id = input.IdIn(Schema);
            baton_value raw = input.Scalar.Store(&value);
            C.baton_set_input(Handle, controller, id, &raw).Check();
        }

        public void ClearInput(uint controller = 1) => C.baton_clear_input(Handle, controller).Check();

        /// <summary>The input of the Step event that was polled last.</summary>
        public T GetInput<T>(Input<T> input) where T : unmanaged
        {
            baton_value raw;
            C.baton_get_input(Handle, input.IdIn(Schema), &raw).Check();
            return input.Scalar.Load<T>(&raw);
        }

        /// <summary>Counts of corrections and the like. The player matters only on the host.</summary>
        public baton_prediction_status PredictionStatus(Player player = default)
        {
            var status = new baton_prediction_status { size = (nuint)sizeof(baton_prediction_status) };
            C.baton_get_prediction_status(Handle, player.Id, &status).Check();
            return status;
        }
    }

    public readonly struct StepInfo
    {
        readonly baton_step_info raw;

        internal StepInfo(in baton_step_info raw) => this.raw = raw;

        /// <summary>One tick.</summary>
        public double Seconds => raw.seconds;
        /// <summary>For a SeededRandom: the same wherever and whenever this step is run.</summary>
        public ulong Seed => raw.seed;
        /// <summary>This machine has run it before, so its sounds and sparks are not wanted.</summary>
        public bool Again => raw.again != 0;
        public uint Controller => raw.controller;
    }
}
